// A question's parts: room to answer in on a handout, and the answers on a key.

#import "text.typ": *

// A `sticky` block goes to the next page if the block after it does.
#let kept(body, indent: 0em, whole: true, sticky: true, above: auto) = block(
  width: 100%,
  inset: (left: indent),
  above: if above == auto { by-page(0.6em, 0.3em) } else { above },
  below: by-page(0.6em, 0.3em),
  breakable: not whole,
  sticky: sticky,
  body,
)

// `question(whole, opening)` chains all of its parts, or its opening to its first part, or neither.
// A chain that is longer than a page would break anywhere, so it is measured first.
#let chained(question, opening, whole) = context {
  let fits(body) = {
    let size = measure(body, width: page.width - 2 * page.margin.left.length)
    size.height <= page.height - 36mm
  }
  let whole = whole and fits(question(false, false))
  question(whole, whole or fits(opening))
}

#let hanging(indent, label) = if label != "" { h(-indent) + box(width: indent, label) }
#let trailing(worth) = " " + box(width: 0pt) + h(1fr) + sym.wj + box(worth)

#let ask(body, worth, indent: 0em, whole: true, sticky: true) = {
  let margin = if large { 0em } else { 5em }
  block(
    width: 100%,
    inset: (left: indent, right: margin),
    above: by-page(0.9em, 0.4em),
    below: by-page(0.5em, 0.3em),
    breakable: not whole,
    sticky: sticky,
    {
      if margin > 0em { place(top + right, dx: margin, dy: 0.14em, text(size: 0.82em, worth)) }
      body
    },
  )
}

#let room(least, share) = {
  v(least)
  // Not `v`, which would swallow the gap above the next block.
  if share > 0 { block(height: share * 1fr, spacing: 0pt) }
}

#let linked(url, body) = if url == none { body } else { link(url, body) }

// The first block has the least lines. The second takes its share, and puts the link over both.
#let ruled(least, share, url, frame, indent: 0em, sticky: false) = {
  let pitch = 2.1em
  let rules(count) = for n in range(if frame { 0 } else { count }) {
    place(dy: (n + 1) * pitch, line(length: 100%, stroke: 0.4pt + luma(102)))
  }
  let area = block.with(width: 100%, inset: (left: indent), breakable: false)
  area(height: least * pitch, above: 0.3em, below: 0pt, sticky: sticky, rules(least))
  area(height: calc.max(share, 0.0001) * 1fr, above: 0pt, layout(size => {
    let measuring = size.height.pt() == float.inf
    let more = if share > 0 and not measuring {
      calc.floor(size.height / pitch.to-absolute())
    } else { 0 }
    // A page full of lines would ask for an essay.
    if not frame { more = calc.min(more, calc.max(10 - least, 2)) }
    rules(more)
    place(dy: -least * pitch, linked(url, box(
      width: 100%,
      height: (least + more) * pitch,
      stroke: if frame { 0.5pt },
    )))
  }))
}

#let bracket(x, arm, height) = place(dx: x, curve(
  stroke: 0.6pt,
  curve.move((arm, 0pt)),
  curve.line((0pt, 0pt)),
  curve.line((0pt, height)),
  curve.line((arm, height)),
))

// Links are costly, so one covers the grid. It is the first box's `url`, and after a # the counts of
// rows and columns, and one box's share of the link's height and width.
#let boxes(
  url,
  rows,
  columns,
  width,
  height,
  lead: none,
  unit: "",
  note: "",
  brackets: false,
  between: "",
  row_labels: (),
  column_labels: (),
) = {
  let (across, down) = (if between == "" { 0.2em } else { 1.4em }, 0.2em)
  let (side, edge) = if brackets { (0.4em, 0.15em) } else { (0em, 0em) }
  let inner = (width: columns * (width + across) - across, height: rows * (height + down) - down)
  let whole = (width: inner.width + 2 * side, height: inner.height + 2 * edge)
  let frame = box(width: width, height: height, stroke: 0.5pt)
  let drawn = block(..whole, {
    if url != none {
      let division = (rows, columns, height / inner.height, width / inner.width).map(str).join(",")
      place(top + left, dx: side, dy: edge, link(url + "#" + division, box(..inner)))
    }
    for i in range(rows) {
      for j in range(columns) {
        let (x, y) = (side + j * (width + across), edge + i * (height + down))
        place(top + left, dx: x, dy: y, frame)
        if j > 0 and between != "" {
          let sign = box(width: across, height: height, align(center + horizon, between))
          place(top + left, dx: x - across, dy: y, sign)
        }
      }
    }
    if brackets {
      set align(top + left)
      bracket(0em, 0.25em, whole.height)
      bracket(whole.width, -0.25em, whole.height)
    }
  })
  let alt = if rows * columns == 1 { "Answer box" } else {
    "Answer grid, " + str(rows) + " by " + str(columns)
  }
  let above = if column_labels != () {
    pad(x: side, bottom: 0.3em, grid(
      columns: (width,) * columns,
      column-gutter: across,
      align: center + bottom,
      ..column_labels.map(smaller),
    ))
  }
  let beside = if row_labels != () {
    pad(right: 0.4em, grid(rows: height, row-gutter: down, ..row_labels.map(smaller)))
  }
  block(width: 100%, breakable: false, {
    set align(right)
    grid(
      columns: 4,
      align: right + horizon,
      ..if above != none { (none, none, above, none) },
      if lead != none { pad(right: 0.4em, lead) },
      beside,
      figure(alt: alt, kind: "boxes", supplement: none, numbering: none, outlined: false, drawn),
      if unit != "" { pad(left: 0.4em, unit) },
    )
    if note != "" { block(above: 0.35em, smallest(text(style: "italic", note))) }
  })
}

#let option(letter, opening, rest, tick: false, url: none, right: false) = {
  let indent = if tick { 3.4em } else { 1.7em }
  let letter = text(weight: "bold", letter)
  if right { letter = box(stroke: 0.8pt, outset: (x: 0.25em, y: 0.15em), letter) }
  let square = if tick {
    linked(url, box(width: 1.1em, height: 1.1em, baseline: 0.22em, stroke: 0.5pt)) + h(0.6em)
  }
  block(width: 100%, inset: (left: indent + 0.7em), spacing: by-page(0.65em, 0.25em), {
    set par(spacing: 0.4em)
    par(h(-indent) + square + box(width: 1.7em, letter) + opening)
    rest
  })
}

#let options(abreast, ..bodies) = if abreast == 1 { bodies.pos().join() } else {
  block(
    inset: (top: by-page(0.2em, 0em)),
    grid(columns: (1fr,) * abreast, row-gutter: by-page(0.8em, 0.25em), ..bodies),
  )
}

#let result(
  value,
  formula: none,
  lead: none,
  continues: false,
  labelled: false,
  unit: "",
  note: "",
  remark: none,
) = block(width: 100%, spacing: 0.8em, align(center, par(leading: 0.6em, {
  if formula != none { formula + gap(if continues { 0.28em } else { 2em }) }
  box({
    if lead != none { lead + h(0.28em) }
    box(stroke: 0.8pt, inset: 0.35em, ..if labelled { (baseline: 50% - 0.25em) }, {
      set par(leading: 0.1em)
      value
    })
    if unit != "" { h(0.3em) + unit }
  })
  if note != "" { gap(0.7em) + box(smallest(note)) }
  if remark != none { gap(1em) + box(smaller(remark)) }
})))
