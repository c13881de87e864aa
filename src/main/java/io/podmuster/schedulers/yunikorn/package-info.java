/**
 * YuniKorn's gang scheduling. Podmuster makes no groups for it, and checks what workloads ask of
 * it.
 */
package io.podmuster.schedulers.yunikorn;
