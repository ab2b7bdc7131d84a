"""Charts as lines of styled text.

textual-plot cannot do this beside a worked solution: at 38x10 it leaves three rows for the data,
prints ticks over each other, covers the curves with its legend, and cuts wide characters.
"""
