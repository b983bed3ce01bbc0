"""Tables, charts and views, shared by pages, exports and notebooks: a folder for each page."""
