{# Paragraphs, and what stands in them. `at` is a WordPosition. Word wants properties in this order. #}

{% macro paragraph(at, content, style, number=0, hanging=0, tab=0, after=0) %}
{% set usual = {("BodyText", 2): "PartText", ("Small", 2): "SmallPartText"}.get((style, at.indent)) %}
<w:p>
  <w:pPr>
    <w:pStyle w:val="{{ usual or style }}"/>
    {% if at.keep %}<w:keepNext/>{% endif %}
    {% if number %}<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{{ number }}"/></w:numPr>{% endif %}
    {% if tab %}<w:tabs><w:tab w:val="left" w:pos="{{ at.twips(tab) }}"/></w:tabs>{% endif %}
    {% if after %}<w:spacing w:after="{{ at.twips(after) }}"/>{% endif %}
    {% if at.indent and not usual and style not in ("Part", "Gap", "RoomToWork") %}
    <w:ind w:left="{{ at.twips(at.indent) }}"{% if hanging %} w:hanging="{{ at.twips(hanging) }}"{% endif %}/>
    {% endif %}
    {% if at.align in ("centre", "right") %}<w:jc w:val="{{ 'center' if at.align == 'centre' else 'right' }}"/>{% endif %}
  </w:pPr>
  {{ content }}
  {# Word takes an equation that is alone in its paragraph for a display, and centres it. #}
  {% if content.startswith("<m:oMath>") and content.endswith("</m:oMath>") %}<w:r><w:t>&#x200B;</w:t></w:r>{% endif %}
</w:p>
{% endmacro %}

{% macro run(at, text, style, right_to_left) %}
{% set named = style or ("Strong" if at.bold else "Emphasis" if at.italic else "") %}
<w:r>
  {% if named or right_to_left %}
  <w:rPr>
    {% if named %}<w:rStyle w:val="{{ named }}"/>{% endif %}
    {% if at.bold and named != "Strong" %}<w:b/>{% endif %}
    {% if at.italic and named == "Strong" %}<w:i/>{% endif %}
    {% if right_to_left %}<w:rtl/>{% endif %}
  </w:rPr>
  {% endif %}
  <w:t xml:space="preserve">{{ text }}</w:t>
</w:r>
{% endmacro %}

{% macro tab() %}<w:r><w:tab/></w:r>{% endmacro %}

{% macro line_break() %}<w:r><w:br/></w:r>{% endmacro %}

{% macro page_break() %}
<w:p><w:pPr><w:pStyle w:val="Gap"/></w:pPr><w:r><w:br w:type="page"/></w:r></w:p>
{% endmacro %}

{% macro points(at, worth) %}{{ at.text(" ") }}{{ tab() }}
<w:r><w:rPr><w:rStyle w:val="Points"/><w:b w:val="0"/></w:rPr><w:t>{{ worth.replace(" ", "\u00a0") }}</w:t></w:r>
{% endmacro %}

{% macro link(relation, content) %}<w:hyperlink r:id="{{ relation }}">{{ content }}</w:hyperlink>{% endmacro %}

{% macro display(equation) %}<m:oMathPara>{{ equation }}</m:oMathPara>{% endmacro %}

{% macro drawing(relation, number, alt, width, height) %}
<w:r><w:drawing>
  <wp:inline distT="0" distB="0" distL="0" distR="0">
    <wp:extent cx="{{ width }}" cy="{{ height }}"/>
    <wp:docPr id="{{ number }}" name="Picture {{ number }}" descr="{{ alt }}"/>
    <wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>
    <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture">
      <pic:pic>
        <pic:nvPicPr><pic:cNvPr id="{{ number }}" name="Picture {{ number }}"/><pic:cNvPicPr/></pic:nvPicPr>
        <pic:blipFill><a:blip r:embed="{{ relation }}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
        <pic:spPr>
          <a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ width }}" cy="{{ height }}"/></a:xfrm>
          <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
        </pic:spPr>
      </pic:pic>
    </a:graphicData></a:graphic>
  </wp:inline>
</w:drawing></w:r>
{% endmacro %}
