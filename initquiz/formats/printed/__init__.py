"""Pages to print: exam papers, their keys and class reports. Nothing here can be imported."""
