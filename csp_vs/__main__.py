import sys

from csp_vs.cli import main

if __name__ == "__main__":
    sys.exit(main())
