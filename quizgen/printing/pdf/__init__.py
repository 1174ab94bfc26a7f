"""From finished PDFs to a class's papers, without laying any handout out again.

`places` finds a PDF's blank lines and boxes, and `stamp` puts names and the scanner's marks there.
For the print file, `extract_pages` takes a PDF's pages apart and `binder` joins those of many.
"""
