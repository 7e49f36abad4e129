from mipt_site.cli import main

main()
