"""`python -m frontrace_app` is the `frontrace` command."""

import sys

from frontrace_app.cli.main import main

sys.exit(main())
