" vint: -ProhibitAutocmdWithNoGroup
autocmd BufRead,BufNewFile *.shakkil,*.ar.txt setlocal filetype=shakkil
