"""One module per file format. `csp_vs.formats.reader.Format` says what each defines."""
