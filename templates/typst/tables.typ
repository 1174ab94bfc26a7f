// A table for each role. `head` and `body` are cells, row after row.

#import "text.typ": *

#let divider(body) = pad(top: 0.3em, text(style: "italic", body))

// In a table that is kept `whole` no row can break, and saying so would have each laid out twice.
#let ruled-table(head, body, heads, whole, rules: (0.7pt, 0.4pt, 0.7pt), lettering: (:), ..look) = {
  set table.cell(breakable: false) if not whole
  let in-head = range(calc.max(heads, 1)).map(y => table.cell.where(y: y))
  show selector.or(..in-head): set text(..lettering) if heads > 0
  set text(style: "normal")
  table(
    stroke: none,
    ..look,
    ..if heads > 0 {
      let (above, below, _) = rules.map(rule => table.hline(stroke: rule))
      (table.header(repeat: not whole, above, ..head, below),)
    } else { (table.hline(stroke: rules.at(0)),) },
    ..body,
    table.hline(stroke: rules.at(2)),
  )
}

#let centred(drawn, caption, scale, whole) = block(width: 100%, spacing: 0.95em, breakable: not whole, {
  set align(center)
  text(size: scale * 1em, drawn)
  if caption != "" { block(above: 0.55em, smaller(caption)) }
})

#let data-table(head, body, heads: 0, columns: 1, sides: (), caption: "", scale: 1, whole: true) = {
  let look = (columns: columns, align: sides, inset: (x: 0.55em, y: 0.28em))
  centred(ruled-table(head, body, heads, whole, lettering: (style: "italic"), ..look), caption, scale, whole)
}

#let points-table(head, body, heads: 0, columns: 1, sides: (), caption: "", scale: 1, whole: true) = {
  let look = (columns: columns, align: sides.map(side => side + horizon), inset: (x: 0.3em, y: 0.45em))
  // Question, points and score may stand several times side by side.
  let stroke(x, _) = (left: if x > 0 and calc.rem(x, 3) == 0 { 1.5pt } else { 0.5pt }, rest: 0.5pt)
  let drawn = ruled-table(head, body, heads, whole, lettering: (weight: "bold"), stroke: stroke, ..look)
  centred(drawn, caption, scale, whole)
}

#let slips-table(head, body, heads: 0, columns: 1, sides: (), whole: true, ..rest) = block(
  above: 1em,
  breakable: not whole,
  smaller(ruled-table(
    head,
    body,
    heads,
    whole,
    lettering: (style: "italic"),
    columns: columns,
    align: sides,
    inset: (x, _) => (left: 0pt, right: if x + 1 < sides.len() { 1em } else { 0pt }, y: 0.36em),
  )),
)

#let marking-table(head, body, heads: 0, columns: 1, sides: (), whole: true, ..rest) = block(
  breakable: not whole,
  ruled-table(
    head,
    body,
    heads,
    whole,
    rules: (0.8pt, 0.8pt, 0.4pt + luma(119)),
    columns: columns,
    align: (x, y) => sides.at(x) + if y < heads { bottom } else { top },
    inset: (left: 0pt, right: 0.7em, y: 0.42em),
    stroke: (bottom: 0.4pt + luma(119), x: none),
  ),
)

// Inside the box of a final answer.
#let bare-table(head, body, heads: 0, columns: 1, sides: (), scale: 1, ..rest) = text(
  size: scale * 1em,
  ruled-table(
    head,
    body,
    heads,
    true,
    rules: (none,) * 3,
    columns: columns,
    align: sides,
    inset: (x: 0.4em, y: 0.2em),
  ),
)
