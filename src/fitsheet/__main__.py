from fitsheet.cli import main

main()
