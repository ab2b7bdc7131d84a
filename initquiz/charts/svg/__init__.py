"""Charts as SVG: black on white for papers and other programs, and in colour within a web page.

matplotlib would be a large dependency, and would choose other axes than the terminal's.
"""
