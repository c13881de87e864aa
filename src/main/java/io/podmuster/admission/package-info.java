/**
 * Turns an AdmissionReview into a verdict, for {@code /mutate} and {@code /validate}. It knows no
 * HTTP.
 */
package io.podmuster.admission;
