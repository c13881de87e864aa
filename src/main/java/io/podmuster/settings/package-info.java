/** The settings file, as records. */
package io.podmuster.settings;
