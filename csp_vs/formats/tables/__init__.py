"""From a grid of cells to examples or instances: the header, the id, the label and the domains."""
