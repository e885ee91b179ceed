from regression_lab.cli import main

main()
