;; Eglot runs one server for a project's Python files, so this is a command
;; rather than a default that would displace your usual server.
(defvar eglot-server-programs)
(defun pytest-report ()
  "Show this project's test results through Eglot."
  (interactive)
  (require 'eglot)
  (let ((eglot-server-programs
         '(((python-mode python-ts-mode) "pytest-report-lsp"))))
    (call-interactively #'eglot)))
