"""What every page and export is made of: tables, charts, colours and names."""
