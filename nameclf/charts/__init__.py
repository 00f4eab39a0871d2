"""Analysis results to Plotly figures."""
