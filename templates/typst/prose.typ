// Headings, and the blocks of running text.

#import "text.typ": *

#let headed(level, size, body, ..look) = block(
  sticky: true,
  breakable: false,
  width: 100%,
  ..look,
  heading(level: level, text(size: size, body)),
)
#let section-heading(level, body) = headed(
  level,
  1.27em,
  body,
  above: by-page(1.7em, 1.1em),
  stroke: (bottom: 0.4pt),
  inset: (bottom: 0.35em),
)
#let topic-heading(level, body) = headed(
  level,
  by-page(1.09em, 1em),
  body,
  above: by-page(1.65em, 0.95em),
  below: by-page(0.65em, 0.3em),
)
#let minor-heading(level, body) = headed(
  level,
  1em,
  body,
  above: by-page(1.05em, 0.65em),
)

// Lines of formulas, which need more room between them than lines of text.
#let displayed(body) = block(
  width: 100%,
  spacing: by-page(0.95em, 0.55em),
  align(center, par(leading: 0.6em, body)),
)

#let items(start, bodies) = if start == none {
  list(indent: 0.6em, spacing: 0.35em, marker: "•", ..bodies)
} else {
  enum(indent: 0.3em, spacing: 0.35em, start: start, ..bodies)
}

// A group that is `whole` is short enough to keep on one page.
#let small(body, whole: false) = block(width: 100%, smaller(body))
#let indented(body, whole: false) = block(width: 100%, above: 0.5em, inset: (left: 1.4em), body)
#let asked(body, whole: false) = text(style: "italic", body)
#let framed(body, whole: false) = block(
  width: 100%,
  stroke: 0.8pt,
  inset: 0.5em,
  breakable: not whole,
  body,
)
#let recap(body, whole: false) = {
  block(width: 100%, sticky: true, smaller(body))
  block(above: 0.8em, line(length: 100%, stroke: 0.4pt))
}
#let reading(body, whole: false) = block(above: 1.7em, breakable: not whole, {
  show underline: it => it.body
  block(sticky: true, below: 0pt, height: 0pt, line(length: 100%, stroke: 0.4pt))
  block(above: 0pt, inset: (top: 0.6em), reduced(0.86, body))
})

#let illustration(picture, caption) = {
  block(width: 100%, spacing: by-page(0.95em, 0.5em), breakable: false, {
    set align(center)
    picture
    if caption != "" { block(above: 0.55em, smaller(text(style: "normal", caption))) }
  })
}

#let token(kind, body) = {
  if kind == "keyword" {
    text(weight: "bold", body)
  } else if kind == "comment" {
    text(fill: luma(85), style: "italic", body)
  } else if kind == "string" {
    text(fill: luma(60), body)
  } else { body }
}

#let listing(lines, numbered, whole: false) = block(
  spacing: by-page(0.8em, 0.5em),
  inset: (left: if numbered { 2.2em } else { 1.2em }),
  breakable: not whole,
  for (index, (indent, body)) in lines.enumerate() {
    let number = if numbered {
      let label = text(fill: luma(90), style: "normal", smallest(str(index + 1)))
      h(-2.2em) + box(width: 1.5em, align(right, label)) + h(0.7em)
    }
    block(spacing: 0.25em, par(hanging-indent: 0.525em * (indent + 2), number + typed(body) + sym.zws))
  },
)
