// All that quizgen/render/typst/ may call. The sizes follow templates/css/.

#import "frame.typ"
#import "prose.typ"
#import "tables.typ"
#import "answers.typ"

#let names = (frame, prose, tables, answers).map(dictionary).sum()

// Typst reuses a block's layout only if the block has the same place in the source. All that is
// evaluated has one place, so what the papers of a class have in common is laid out once.
#eval(read("/document.txt"), scope: names)
