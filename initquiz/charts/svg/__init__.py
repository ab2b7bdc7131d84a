"""A question's figure as SVG: black on white, for papers and for other programs.

matplotlib would be a large dependency, and would choose other axes than the terminal's.
"""
