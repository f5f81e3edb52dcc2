from mptgen.cli.main import main

main()
