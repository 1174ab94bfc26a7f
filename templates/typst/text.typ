// Type, and maths. A line's box is 1 em high, so a gap here is 0.25 em more than its CSS margin.

#let serif = ("Quiz Text", "New Computer Modern")

// To learn these from the page's style, each block would need a context, and that is slow.
#let (compact, large) = json("/look.json")

// One of two gaps, by whether the page is compact.
#let by-page(usual, tight) = if compact { tight } else { usual }

// In large print nothing is smaller than the body.
#let reduced(factor, body) = if large { body } else { text(size: factor * 1em, body) }
#let smaller(body) = reduced(0.91, body)
#let smallest(body) = reduced(0.82, body)

#let typed(body) = text(font: ("Quiz Mono", "DejaVu Sans Mono"), style: "normal", body)

#let gap(width) = h(width, weak: true) + sym.zws
#let words(body, face) = text(
  font: serif,
  weight: if face == "bold" { "bold" } else { "regular" },
  style: if face == "italic" { "italic" } else { "normal" },
  body,
)
#let heavy(body) = text(font: serif, weight: "bold", style: "normal", body)
#let entries(lines, bold) = box(inset: (x: 0.12em), {
  set text(font: serif, weight: if bold { "bold" } else { "regular" }, kerning: false, ligatures: false)
  set text(top-edge: 0.8em, bottom-edge: -0.25em, dir: ltr, script: "latn", cjk-latin-spacing: none)
  set align(left)
  set par(leading: 0.2em)
  lines
})
#let boxed(body) = box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.2em), $#body$)

// Typst remembers calls, so a formula that comes as a string is read once, however often it is set.
#let in-maths = (words: words, heavy: heavy, entries: entries, boxed: boxed)
#let maths(alt, source) = box(math.equation(alt: alt, eval(source, mode: "math", scope: in-maths).body))

// `body`, shrunk if it is wider or taller than this.
#let within(width, height, body) = context {
  let size = measure(body)
  let factor = calc.min(
    width.to-absolute() / calc.max(size.width, 1pt),
    height.to-absolute() / calc.max(size.height, 1pt),
  )
  if factor >= 1 { body } else {
    let whole = box(width: size.width + 0.1pt, body)
    box(baseline: 50% - 0.25em, scale(factor * 100%, reflow: true, whole))
  }
}

#let sample(characters) = text(font: serif, characters)
