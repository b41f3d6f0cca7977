import sys

from csp_vs.cli import run

if __name__ == "__main__":
    sys.exit(run())
