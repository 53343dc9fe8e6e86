"""Installing and running Quarto, Pandoc, KaTeX and the browser."""
