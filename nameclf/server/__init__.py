"""What surrounds the pages: launching, cookies and hosting."""

import os

# Arrow's own allocator never gives back what a thread that has ended once used, and every run of a
# page is a new thread. This takes effect only before Arrow is loaded.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
