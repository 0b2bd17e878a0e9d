from logicreduct.cli import main

main()
