"""Analysis results to Plotly figures, or SVG."""
