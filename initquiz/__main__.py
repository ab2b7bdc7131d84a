from initquiz.cli import main

if __name__ == "__main__":  # The server's workers import this module.
    main()
