"""One module per page. A folder named `pages` would make a pasted link skip `app.py`."""
