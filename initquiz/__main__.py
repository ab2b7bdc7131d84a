from initquiz.cli import main

main()
