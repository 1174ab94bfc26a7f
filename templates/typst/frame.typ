// The page, its heading, and the lines for a name.

#import "text.typ": *

#let with-maths(body) = {
  set math.mat(column-gap: 0.9em, row-gap: 0.25em)
  show math.equation: set text(font: "New Computer Modern Math", weight: 400, style: "normal")
  body
}

#let sheet(
  body,
  title: "",
  page_number: "",
  language: "en",
  paper: "a4",
  landscape: false,
  line: 170mm,
  size: 11pt,
) = {
  let across = if landscape { (a4: 297mm, letter: 279.4mm) } else { (a4: 210mm, letter: 215.9mm) }
  let top = if landscape { 14mm } else { 16mm }
  let bottom = if landscape or compact { 17mm } else { 20mm }
  set document(title: title, date: none)
  set text(font: serif, size: size, lang: language, top-edge: 0.8em, bottom-edge: -0.2em)
  let spacing = by-page(0.7em, 0.45em)
  set par(leading: if compact { 0.15em } else if large { 0.35em } else { 0.25em })
  set par(spacing: spacing)
  set block(spacing: spacing)
  set underline(stroke: 0.4pt, offset: 0.13em)
  show: with-maths
  show heading: set text(size: size)
  show heading: it => it.body
  show figure: it => it.body
  set page(
    paper: if paper == "a4" { "a4" } else { "us-letter" },
    flipped: landscape,
    margin: (x: (across.at(paper) - line) / 2, top: top, bottom: bottom),
    footer-descent: 0pt,
    // Typst lays a document out twice, and knows no positions, nor page numbers, the first time.
    footer: context if here().position().y > 0pt {
      let (page, pages) = (here().page(), counter(page).final().first())
      set text(size: if large { size } else { 9pt })
      align(horizon, {
        // As part of the page's style, each paper's own code would keep any layout from being reused.
        read("/footer.txt")
        h(1fr)
        page_number.replace("{page}", str(page)).replace("{pages}", str(pages))
      })
    },
  )
  body
}

#let titled(size, title) = heading(level: 1, text(size: size, title))

// A line breaks between two facts, rather than within one.
#let dotted(facts) = facts.enumerate(start: 1).map(((n, fact)) => box({
  fact + if n < facts.len() { "\u{a0}·" }
})).join(" ")

#let masthead(title, course: "", label: "", code: "", facts: (), note: none, logo: none) = {
  let beside = not large and logo == none // whether the facts fit under the title
  let names = {
    if course != "" { block(below: 0.45em, course) }
    block(below: 0.5em, titled(if large { 1.3em } else { 1.55em }, title))
    if facts != () and beside { block(dotted(facts)) }
  }
  let version = block(inset: (top: 0.3em), {
    set par(leading: 0.5em)
    if label != "" { text(weight: "bold", label) + linebreak() }
    code
  })
  let cells = (names, layout(size => box(
    width: calc.min(measure(version).width + 0.1pt, 70mm),
    align(right, version),
  )))
  block(width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 0.55em), {
    if logo == none {
      grid(columns: (1fr, auto), column-gutter: 1.5em, ..cells)
    } else {
      grid(columns: (auto, 1fr, auto), column-gutter: 1.2em, grid.cell(align: horizon, logo), ..cells)
    }
    if facts != () and not beside { block(above: 0.7em, dotted(facts)) }
    if note != none { block(above: 0.5em, reduced(0.86, note)) }
  })
}

#let cover-masthead(title, course: "", label: "", code: "", facts: (), note: none, logo: none) = {
  set align(center)
  block(width: 100%, stroke: (bottom: 0.8pt), inset: (top: 10pt, bottom: 12pt), below: 10pt, {
    if logo != none { block(below: 1.4em, logo) }
    if course != "" { block(below: 1em, text(size: 1.2em, course)) }
    block(below: 1.2em, titled(if large { 1.3em } else { 2.1em }, title))
    block((if label != "" { text(weight: "bold", label) + " · " }) + code)
    if facts != () { block(dotted(facts)) }
    if note != none { block(reduced(0.86, note)) }
  })
}

#let cover(body, whole: false) = {
  body
  pagebreak(weak: true)
}

// A caption and its line. The link tells the stamp where the line is.
#let blank(caption, length, url, value) = (
  caption,
  link(url, box(width: length, height: 1.2em, baseline: 0.2em, stroke: (bottom: 0.4pt), {
    place(bottom, dx: 3pt, value)
  })),
)

#let blanks(..pairs) = block(above: 1.3em, below: 1.1em, {
  set par(leading: 1.2em)
  pairs.pos().map(((caption, line)) => box(caption + h(0.4em) + line)).join(h(0.7em) + " ")
})

#let cover-blanks(..pairs) = block(spacing: 10pt, width: 100%, align(center, grid(
  columns: 2,
  align: left + bottom,
  column-gutter: 0.8em,
  row-gutter: 16pt,
  ..pairs.pos().flatten(),
)))

// A page for each text, as wide as it is, with `margin` points on each side of its baseline.
#let names(texts, size, margin) = {
  set document(date: none)
  set text(font: serif, size: size * 1pt, top-edge: "baseline", bottom-edge: "baseline")
  set page(width: auto, height: auto, margin: margin * 1pt)
  // Between the two invisible characters, a text runs in the direction of its first letter.
  for name in texts { page("\u{2068}" + name + "\u{2069}") }
}

#let blank-page(paper, wording) = {
  set document(date: none)
  set page(paper: if paper == "a4" { "a4" } else { "us-letter" })
  v(110mm)
  align(center, text(font: serif, size: 18pt, style: "italic", wording))
}

// "/picture.svg" alone on a page whose longer side is 10 inches, for pdflatex and Word to place.
#let lone-picture(ratio) = {
  let width = 10in / calc.max(1, ratio)
  set document(date: none)
  set page(width: width, height: width * ratio, margin: 0pt, fill: none)
  image("/picture.svg", width: 100%, height: 100%)
}

// A formula on a page that just holds it, in type of `size` points. `cut` ends it at the baseline.
#let lone-formula(body, size, cut) = {
  set text(font: serif, size: size * 1pt, top-edge: "bounds", bottom-edge: "bounds")
  set par(leading: 0pt)
  show: with-maths
  context {
    let padded = box(inset: (x: 0.05em, y: 0.25em), body) // for ink that overhangs
    let (width, height) = measure(padded)
    let above = measure(box(height: 0pt, baseline: 1000pt) + body).height - 1000pt + 0.25em
    page(width: width + 0.1pt, height: if cut { above } else { height }, margin: 0pt, fill: none, place(padded))
  }
}
