{# Everything that is a table in Word. Widths and heights are in ems; `at` is a Place. #}

{% macro grid(at, style, widths, align="", alt="", head=false, indent=0) %}
<w:tbl>
  <w:tblPr>
    <w:tblStyle w:val="{{ style }}"/>
    <w:tblW w:w="{{ at.twips(widths | sum) }}" w:type="dxa"/>
    {% if align %}<w:jc w:val="{{ align }}"/>{% else %}<w:tblInd w:w="{{ at.twips(at.indent) }}" w:type="dxa"/>{% endif %}
    <w:tblLayout w:type="fixed"/>
    <w:tblLook w:val="{{ '0620' if head else '0600' }}" w:firstRow="{{ head | int }}" w:noHBand="1" w:noVBand="1"/>
    {% if alt %}<w:tblDescription w:val="{{ alt }}"/>{% endif %}
  </w:tblPr>
  <w:tblGrid>{% for width in widths %}<w:gridCol w:w="{{ at.twips(width) }}"/>{% endfor %}</w:tblGrid>
  {{ caller() }}
</w:tbl>
{% endmacro %}

{% macro row(at, height=0, head=false, splits=false) %}
<w:tr>
  <w:trPr>
    {% if not splits %}<w:cantSplit/>{% endif %}
    {% if height %}<w:trHeight w:val="{{ at.twips(height) }}"/>{% endif %}
    {% if head %}<w:tblHeader/>{% endif %}
  </w:trPr>
  {{ caller() }}
</w:tr>
{% endmacro %}

{# `merge` is "restart" in the top cell of a merged column, and "continue" below it. #}
{% macro cell(at, width, content="", span=1, merge="", ruled=(), weight=4, grey=0, upright=false, valign="center") %}
<w:tc>
  <w:tcPr>
    <w:tcW w:w="{{ at.twips(width) }}" w:type="dxa"/>
    {% if span > 1 %}<w:gridSpan w:val="{{ span }}"/>{% endif %}
    {% if merge %}<w:vMerge w:val="{{ merge }}"/>{% endif %}
    {% if ruled %}
    <w:tcBorders>
      {% for side in ("top", "left", "bottom", "right") if ruled is true or side in ruled %}
      <w:{{ side }} w:val="single" w:sz="{{ weight }}" w:space="0" w:color="auto"/>
      {% endfor %}
    </w:tcBorders>
    {% endif %}
    {% if grey %}<w:shd w:val="clear" w:color="auto" w:fill="{{ ('%02X' % (255 - 2.55 * grey) | int) * 3 }}"/>{% endif %}
    {% if upright %}<w:textDirection w:val="btLr"/>{% endif %}
    <w:vAlign w:val="{{ valign }}"/>
  </w:tcPr>
  {{ content or at.paragraph("" | safe) }}
</w:tc>
{% endmacro %}

{% macro said(at, text, align, style="") %}{{ at.but(align=align).paragraph(at.text(text), style) }}{% endmacro %}

{% macro table(at, block, alt, rows, widths, style) %}
{% set styles = {"data": "DataTable", "slips": "DataTable", "marking": "DataTable", "points": "PointsTable"} %}
{% call grid(at, style or styles[block.role], widths, "" if block.role == "slips" else "center", alt, block.head | length > 0) %}
  {% for cells in rows %}
    {% set head, last_head = loop.index <= block.head | length, loop.index == block.head | length %}
    {% call row(at, 2.2 if block.role == "points" else 0, head) %}
      {% for content, width, span in cells %}
  {{ cell(at, width, content, span, ruled=["bottom"] if last_head and not style else (), valign="center" if block.role == "points" else "top") }}
      {% endfor %}
    {% endcall %}
  {% endfor %}
{% endcall %}
{% endmacro %}

{% macro frame(at, content, splits=true) %}
{% call grid(at, "Frame", [at.room]) %}{% call row(at, splits=splits) %}{{ cell(at, at.room, content) }}{% endcall %}{% endcall %}
{% endmacro %}

{% macro abreast(at, items, count) %}
{% call grid(at, "Layout", [at.room / count] * count) %}
  {% for some in items | batch(count, "") %}
    {% call row(at) %}{% for item in some %}{{ cell(at.but(indent=0), at.room / count, item) }}{% endfor %}{% endcall %}
  {% endfor %}
{% endcall %}
{% endmacro %}

{% macro blanks(at, rows) %}
{% set widths = rows[0] | map("list") | sum(start=[]) | select("number") | list %}
{% call grid(at, "Layout", widths) %}
  {% for fields in rows %}
    {% call row(at, 2.4) %}
      {% for field, caption, line in fields %}
  {{ cell(at, caption, said(at, field.caption, "left" if loop.first else "centre"), valign="bottom") }}
  {{ cell(at, line, said(at, field.value, "left"), ruled=["bottom"], valign="bottom") }}
      {% endfor %}
    {% endcall %}
  {% endfor %}
{% endcall %}
{% endmacro %}

{% macro result(at, cells) %}
{% call grid(at, "Layout", cells | map(attribute=1) | list, "center") %}
  {% call row(at, 1.8) %}
    {% for content, width, framed in cells %}{{ cell(at, width, content, ruled=framed, weight=8) }}{% endfor %}
  {% endcall %}
{% endcall %}
{% endmacro %}

{# `sides` has the widths of the columns beside the boxes; 0 for one that is not there. #}
{% macro boxes(at, block, sides, width, upright) %}
{% set columns = block.addresses[0] | length %}
{% set before = [sides.lead, sides.labels, sides.bracket, sides.bracket] | select | list %}
{% set middle = (([width, sides.between] * columns)[:-1]) | select | list %}
{% set after = [sides.bracket, sides.bracket, sides.unit] | select | list %}
{% call grid(at, "AnswerBoxes", before + middle + after, "right") %}
  {% if block.column_labels %}
    {% call row(at, 0.55 * block.column_labels | map("length") | max + 0.6 if upright else 0) %}
      {% for each in before %}{{ cell(at, each) }}{% endfor %}
      {% for label in block.column_labels %}
  {{ cell(at, width, said(at, label, "left" if upright else "centre", "SmallTableText"), upright=upright) }}
        {% if sides.between and not loop.last %}{{ cell(at, sides.between) }}{% endif %}
      {% endfor %}
      {% for each in after %}{{ cell(at, each) }}{% endfor %}
    {% endcall %}
  {% endif %}
  {% for _ in block.addresses %}
    {% set first, number = loop.first, loop.index0 %}
    {% set merge = "" if loop.length == 1 else "restart" if first else "continue" %}
    {% set ends = ["top"] * first + ["bottom"] * loop.last %}
    {% call row(at, block.height) %}
      {% if sides.lead %}{{ cell(at, sides.lead, at.but(align="right").paragraph(at.maths(block.lead) + at.text("\u2002")) if first else "", merge=merge) }}{% endif %}
      {% if sides.labels %}{{ cell(at, sides.labels, said(at, block.row_labels[number] ~ "\u2002", "right", "SmallTableText")) }}{% endif %}
      {% if sides.bracket %}{{ cell(at, sides.bracket, ruled=ends + ["left"], weight=8) }}{{ cell(at, sides.bracket) }}{% endif %}
      {% for _ in range(columns) %}
  {{ cell(at.but(align="centre"), width, ruled=true) }}
        {% if sides.between and not loop.last %}{{ cell(at, sides.between, said(at, block.between, "centre")) }}{% endif %}
      {% endfor %}
      {% if sides.bracket %}{{ cell(at, sides.bracket) }}{{ cell(at, sides.bracket, ruled=ends + ["right"], weight=8) }}{% endif %}
      {% if sides.unit %}{{ cell(at, sides.unit, said(at, block.unit, "right") if first else "", merge=merge) }}{% endif %}
    {% endcall %}
  {% endfor %}
  {% if block.note %}
    {% set widths = before + middle + after %}
    {% call row(at) %}{{ cell(at, widths | sum, said(at, block.note, "", "AnswerNote"), widths | length) }}{% endcall %}
  {% endif %}
{% endcall %}
{% endmacro %}

{% macro heat_map(at, figure, alt, map) %}
{% set columns, side = map.shades[0] | length, map.side / 10 %}
{% set width = [[map.cell / 10, (at.room - side) / columns] | min, 1] | max %}
{% call grid(at, "Layout", [side] + [width] * columns, "center", alt) %}
  {% if figure.column_title %}
    {% call row(at) %}{{ cell(at, side) }}{{ cell(at, width * columns, said(at.but(italic=true), figure.column_title, "centre"), columns) }}{% endcall %}
  {% endif %}
  {% call row(at, 0.55 * figure.column_labels | map("length") | max + 0.6 if map.upright else 0) %}
  {{ cell(at, side, said(at.but(italic=true), figure.row_title ~ "\u2002", "right"), valign="bottom") }}
    {% for n in range(columns) %}
  {{ cell(at, width, said(at, figure.column_labels[n] | default(""), "left" if map.upright else "centre"), upright=map.upright) }}
    {% endfor %}
  {% endcall %}
  {% for shades in map.shades %}
    {% set texts = map.texts[loop.index0] | default([]) %}
    {% set label = figure.row_labels[loop.index0] | default("") %}
    {% call row(at, 1.8) %}
  {{ cell(at, side, said(at, label ~ "\u2002", "right")) }}
      {% for shade in shades %}{{ cell(at, width, said(at, texts[loop.index0] | default(""), "centre"), ruled=true, grey=(100 * shade) | round | int) }}{% endfor %}
    {% endcall %}
  {% endfor %}
{% endcall %}
{% endmacro %}

{% macro scale(at, map) %}
{% call grid(at, "Layout", [3.5] + [1.2] * 5 + [3.5], "center") %}
  {% call row(at) %}
  {{ cell(at, 3.5, said(at, map.scale[0] ~ "\u2002", "right")) }}
    {% for step in range(5) %}{{ cell(at, 1.2, ruled=true, grey=(25 * step * map.strongest) | round | int) }}{% endfor %}
  {{ cell(at, 3.5, said(at, "\u2002" ~ map.scale[1], "left")) }}
  {% endcall %}
{% endcall %}
{% endmacro %}
