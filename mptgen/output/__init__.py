"""Tables and results, and their forms as text, JSON, CSV, Markdown, LaTeX and HTML."""
