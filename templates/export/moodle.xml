{% macro html(tag, text) %}
<{{ tag }} format="html"><text>{{ text | forceescape }}</text>{{ files(text) }}</{{ tag }}>
{%- endmacro %}
{% macro files(text) %}
{% for name, data in pictures_in(text).items() %}<file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>{% endfor %}
{% endmacro %}
{% macro category(path) %}
<question type="category"><category><text>$course$/top/{{ path }}</text></category></question>
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ signature }} -->
<quiz>
{{ category(title) }}
{% for name, text in descriptions %}
<question type="description">
<name><text>{{ name }}</text></name>
{{ html("questiontext", text) }}
<defaultgrade>0</defaultgrade>
</question>
{% endfor %}
{% for pool in categories %}
{{ category(title ~ "/" ~ pool.name) }}
  {% for question in pool.questions %}
<question type="{{ question.type }}">
<name><text>{{ question.name }}</text></name>
{{ html("questiontext", question.text) }}
{{ html("generalfeedback", question.solution) }}
    {# Moodle takes a cloze question's mark from its weights. #}
    {% if question.type != "cloze" %}
<defaultgrade>{{ question.points }}</defaultgrade>
    {% endif %}
    {% if question.type == "essay" %}
<responseformat>editor</responseformat>
<responserequired>1</responserequired>
<responsefieldlines>10</responsefieldlines>
{{ html("graderinfo", question.for_grader) }}
    {% elif question.type == "ordering" %}
<layouttype>VERTICAL</layouttype>
<selecttype>ALL</selecttype>
<selectcount>{{ question.in_order | length }}</selectcount>
<gradingtype>ABSOLUTE_POSITION</gradingtype>
<showgrading>SHOW</showgrading>
<numberingstyle>none</numberingstyle>
      {% for text in question.in_order %}
<answer fraction="{{ loop.index }}" format="html"><text>{{ text | forceescape }}</text>{{ files(text) }}</answer>
      {% endfor %}
    {% elif question.type == "matching" %}
<shuffleanswers>true</shuffleanswers>
      {% for prompt, choice in question.pairs %}
<subquestion format="html"><text>{{ prompt | forceescape }}</text>{{ files(prompt) }}<answer><text>{{ choice }}</text></answer></subquestion>
      {% endfor %}
    {% elif question.type == "multichoice" %}
<single>{{ "false" if question.many else "true" }}</single>
<shuffleanswers>{{ "false" if question.ordered else "true" }}</shuffleanswers>
<answernumbering>none</answernumbering>
<showstandardinstruction>0</showstandardinstruction>
      {% for option in question.options %}
<answer fraction="{{ option.per_cent }}" format="html"><text>{{ option.text | forceescape }}</text>{{ files(option.text) }}{{ html("feedback", option.why) }}</answer>
      {% endfor %}
    {% endif %}
    {% if question.hint and question.type != "essay" %}
{{ html("hint", question.hint) }}
    {% endif %}
</question>
  {% endfor %}
{% endfor %}
</quiz>
