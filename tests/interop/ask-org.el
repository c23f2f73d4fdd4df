;;; ask-org.el --- What Org sees in a buffer, for the tests  -*- lexical-binding: t -*-

(require 'json)
(require 'org)

(defun ask-day (property)
  (when-let ((stamp (org-entry-get nil property)))
    (substring stamp 1 11)))

(defun ask-headline ()
  "The headline at point, in the terms of wtodo's JSON."
  (let ((priority (nth 3 (org-heading-components))))
    `((title . ,(string-trim (replace-regexp-in-string "\\[[0-9/%]+\\]" "" (org-get-heading t t t))))
      (finished . ,(if (org-entry-is-done-p) t :json-false))
      (priority . ,(and priority (1+ (- priority org-priority-highest))))
      (tags . ,(vconcat (org-get-tags nil t)))
      (due . ,(ask-day "DEADLINE"))
      (defer . ,(ask-day "SCHEDULED"))
      (repeater . ,(org-get-repeat)))))

(defun ask-tasks ()
  (vconcat (delq nil (org-map-entries (lambda () (and (org-get-todo-state) (ask-headline)))))))

(defun ask-recounted ()
  "The buffer, after Org has counted again for each counter."
  (org-update-checkbox-count 'all)
  (org-map-entries #'org-update-parent-todo-statistics)
  (buffer-string))

(defun ask-finished ()
  "The buffer, after Org has finished each task in it."
  (let ((org-adapt-indentation nil))
    (cl-letf (((symbol-function 'y-or-n-p) #'always))
      (org-map-entries (lambda ()
                         (org-todo 'done)
                         ;; Org writes its log only once the command is over.
                         (when (memq 'org-add-log-note post-command-hook)
                           (save-excursion (org-add-log-note)))))))
  (buffer-string))
