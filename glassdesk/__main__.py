from glassdesk import main

main()
