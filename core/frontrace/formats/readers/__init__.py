"""One file for each format. `catalogue.py` names them."""
