"""`python -m playprint` is the same as `playprint`."""

from playprint.cli.app import main

if __name__ == "__main__":
    main()
