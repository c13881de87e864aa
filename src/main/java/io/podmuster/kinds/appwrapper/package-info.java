/** AppWrapper, whose components are judged as their own kinds. */
package io.podmuster.kinds.appwrapper;
