import sys

from shortlist.cli.main import main

sys.exit(main())
