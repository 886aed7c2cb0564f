" Arabic manuscripts. Each rule takes a whole line: a terminal may reorder the runs of a line that has several colours.
" Where two rules match, Vim takes the later.
syntax match shakkilVerse /\v^(\>\s.*|.*\S\s+\*{1,3}\s+\S.*)$/
syntax match shakkilNote /\v^\s*(\/\/.*|\[[^]]*\]\s*)$/
syntax match shakkilHeading /\v^#{1,6}\s.*$/

highlight default link shakkilVerse String
highlight default link shakkilNote Comment
highlight default link shakkilHeading Title
