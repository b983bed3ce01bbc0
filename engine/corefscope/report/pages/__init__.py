"""What a page is: a function from a `Selection` and a `Query` to blocks.

The dashboard, the exports and the commands all render those blocks, so they say the same.
"""
