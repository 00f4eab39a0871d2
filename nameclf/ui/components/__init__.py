"""What several pages share, with the browser scripts behind it."""
