if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

" A paragraph is one long line.
setlocal wrap linebreak textwidth=0 synmaxcol=0 commentstring=//\ %s

let b:undo_ftplugin = 'setlocal wrap< linebreak< textwidth< synmaxcol< commentstring<'
