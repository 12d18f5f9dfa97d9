/* Keeps the leaks of drivers out of LeakSanitizer's reports, and qconform's own in them. */
#ifndef QC_GPU_VULKAN_LEAKS_H
#define QC_GPU_VULKAN_LEAKS_H

/* Around a driver's start. What it leaks there cannot be suppressed by its library's name, since
 * the loader has unloaded that by the time of the report. Without the sanitizer they do nothing. */
void qc_leaks_ignore_begin(void);
void qc_leaks_ignore_end(void);

#endif
