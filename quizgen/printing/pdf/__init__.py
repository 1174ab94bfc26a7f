"""From finished PDFs to a class's papers, without laying any handout out again.

`places` finds a PDF's blank lines and boxes, `names` sets students' names in type, and `overlay`
draws them and the scanner's marks. `stamp` puts that on a copy of the PDF. For the print file,
`leaves` takes a PDF's pages apart and `binder` joins those of many.
"""
