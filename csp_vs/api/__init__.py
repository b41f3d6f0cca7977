"""The thin public layer: it reads what users give, calls the core and renders the result."""
