"""What surrounds the pages: launching, cookies and hosting."""
