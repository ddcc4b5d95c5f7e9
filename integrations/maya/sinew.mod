+ sinew 1 .
